import { token } from "../api/http";
import { server } from "../api/server";
import { Form } from "../ui/controls";

export function SignIn({ onSignIn }: { onSignIn: () => void }) {
  const signIn = async (field: (name: string) => string) => {
    // Mail and chat programs wrap a token in quotes and invisible characters, which no header takes.
    token.set(field("token").replace(/[^\w-]/g, ""));
    await server.me();
    onSignIn();
  };
  return (
    <section class="card sign-in">
      <h1>Sign in</h1>
      <p class="muted">
        Paste the token that your instructor gave you. It stays in this browser until you sign out.
      </p>
      <Form submit="Sign in" onSubmit={signIn}>
        <label>
          Token
          <input name="token" type="password" autocomplete="current-password" required autofocus />
        </label>
      </Form>
    </section>
  );
}
