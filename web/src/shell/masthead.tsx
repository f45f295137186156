import { useLayoutEffect, useState } from "preact/hooks";
import { token } from "../api/http";
import type { Me } from "../api/types";
import { link } from "../ui/route";
import { Stored } from "../ui/stored";

const chosenTheme = new Stored<"light" | "dark" | null>("theme", null);

/** The page follows the system's theme until this is pressed, and again once the two agree. */
function ThemeButton() {
  const [chosen, setChosen] = useState(chosenTheme.value);
  useLayoutEffect(() => {
    chosenTheme.set(chosen);
    document.documentElement.dataset.theme = chosen ?? "system";
  }, [chosen]);
  const flip = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (chosen ?? system) === "dark" ? "light" : "dark";
    setChosen(next === system ? null : next);
  };
  return (
    <button
      class="quiet"
      aria-label="Switch between light and dark"
      title="Light or dark"
      onClick={flip}
    >
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}

const studentSections = { "": "Workbench", results: "Results", assignments: "Assignments" };
const instructorSections = { ...studentSections, class: "Class", queue: "Queue" };

export function Masthead(props: { me?: Me; section?: string; onSignOut: () => void }) {
  const { me, section } = props;
  const sections = me?.role === "instructor" ? instructorSections : studentSections;
  const signOut = () => {
    token.set("");
    props.onSignOut();
  };
  return (
    <header class="masthead">
      <button class="skip" onClick={() => document.querySelector("main")!.focus()}>
        Skip to the content
      </button>
      <span class="brand">
        <img src="icon.svg" alt="" width="24" height="24" />
        uir <span>oracle</span>
      </span>
      {me && (
        <nav aria-label="Sections">
          {Object.entries(sections).map(([name, title]) => (
            <a href={link(name)} aria-current={name === section ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
      )}
      <div class="account">
        {me?.accounts && (
          <>
            <bdi>{me.name || me.login}</bdi>
            <button class="quiet" onClick={signOut}>
              Sign out
            </button>
          </>
        )}
        <ThemeButton />
      </div>
    </header>
  );
}
