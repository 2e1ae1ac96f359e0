import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  class?: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Modal({ label, class: kind, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={kind} onClose={onClose} aria-label={label}>
      {children}
    </dialog>
  );
}

/** Closing through the dialog gives the focus back to whatever opened it. */
export function CloseButton({ children = "Close" }: { children?: string }) {
  return (
    <button type="button" onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}>
      {children}
    </button>
  );
}
