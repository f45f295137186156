import { render } from "preact";
import { Problem } from "./api/http";
import { server } from "./api/server";
import type { Me } from "./api/types";
import { ClassPage } from "./class/class";
import { QueuePage } from "./class/queue";
import { RegradePage } from "./class/regrade";
import { Masthead } from "./shell/masthead";
import { SignIn } from "./shell/sign-in";
import { AssignmentPage, AssignmentsPage } from "./submissions/assignments";
import { SubmissionPage } from "./submissions/submission";
import { Await, Empty } from "./ui/feedback";
import { useLoad } from "./ui/hooks";
import { link, useRoute } from "./ui/route";
import { ResultsPage } from "./workbench/results";
import { Workbench } from "./workbench/workbench";

/** The view at an address, and the section of the masthead that it belongs to. */
function viewAt(route: string[], me: Me) {
  const [kind, id, part] = route;
  if (kind === undefined || kind === "open") {
    return { section: "", page: <Workbench login={me.login} origin={route.slice(1)} /> };
  }
  if (kind === "results") return { section: kind, page: <ResultsPage /> };
  if (kind === "assignments") {
    const page = id ? (
      <AssignmentPage key={id} name={id} student={part ?? me.login} me={me} />
    ) : (
      <AssignmentsPage />
    );
    return { section: kind, page };
  }
  if (kind === "submissions" && id) {
    return { section: "assignments", page: <SubmissionPage key={id} id={id} /> };
  }
  if (kind === "class") return { section: kind, page: <ClassPage name={id} /> };
  if (kind === "regrades" && id)
    return { section: "class", page: <RegradePage key={id} id={id} /> };
  if (kind === "queue") return { section: kind, page: <QueuePage /> };
  const page = (
    <Empty>
      There is nothing at this address. <a href={link()}>Go to the workbench</a>.
    </Empty>
  );
  return { section: kind, page };
}

function Page() {
  const route = useRoute();
  const me = useLoad(server.me, []);
  const view = me.value && viewAt(route, me.value);
  const signedOut = me.error instanceof Problem && me.error.status === 401;
  return (
    <>
      <Masthead me={me.value} section={view?.section} onSignOut={me.reload} />
      <main tabIndex={-1}>
        {signedOut ? <SignIn onSignIn={me.reload} /> : <Await of={me}>{() => view?.page}</Await>}
      </main>
    </>
  );
}

render(<Page />, document.getElementById("page")!);
