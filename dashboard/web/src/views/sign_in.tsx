import { useState } from "preact/hooks";

import { hasToken, signIn } from "../data/client";
import { useTitle } from "../data/hooks";
import { Notice } from "../parts/layout";

export function SignIn() {
  const [token, setToken] = useState("");
  useTitle("Sign in");
  return (
    <main class="sign-in">
      <form
        class="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(token.trim());
        }}
      >
        <h1 class="brand">
          <img src="icon.svg" alt="" />
          Unrest
        </h1>
        <p class="faint">
          This dashboard needs its token, which was set by <code>UNREST_DASHBOARD_TOKEN</code> or in{" "}
          <code>unrest.yaml</code>.
        </p>
        {hasToken() && (
          <div role="alert">
            <Notice tone="bad">That token was not accepted.</Notice>
          </div>
        )}
        <div class="form">
          <label class="full">
            Token
            <input
              type="password"
              autocomplete="current-password"
              required
              pattern="[ -~]+"
              value={token}
              onInput={(event) => {
                setToken(event.currentTarget.value);
              }}
            />
          </label>
        </div>
        <button class="primary">Sign in</button>
      </form>
    </main>
  );
}
