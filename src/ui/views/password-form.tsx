import type { ComponentChildren } from "preact";

export function PasswordForm({
  onEnter,
  children,
}: {
  onEnter: (password: string) => void;
  children?: ComponentChildren;
}) {
  const submit = (event: Event) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    onEnter(String(new FormData(form).get("password")));
    form.reset();
  };
  return (
    <form class="actions" onSubmit={submit}>
      <input name="password" type="password" aria-label="Password" placeholder="Password" autocomplete="off" required />
      <button type="submit" class="primary">
        Unlock
      </button>
      {children}
    </form>
  );
}
