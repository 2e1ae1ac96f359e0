import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  accept?: string;
  folder?: boolean;
  multiple?: boolean;
  primary?: boolean;
  disabled?: boolean;
  onChoose: (event: Event, first: File) => Promise<void>;
  children: ComponentChildren;
}

export function FileButton({ accept, folder, multiple, primary, disabled, onChoose, children }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const choose = (event: Event) => {
    const picker = event.currentTarget as HTMLInputElement;
    const [first] = picker.files ?? [];
    // Cleared so that the same file can be chosen again.
    if (first) void onChoose(event, first).then(() => (picker.value = ""));
  };
  return (
    <>
      <button
        type="button"
        class={primary ? "primary" : undefined}
        disabled={disabled}
        onClick={() => input.current?.click()}
      >
        {children}
      </button>
      <input
        ref={input}
        type="file"
        multiple={multiple}
        hidden
        accept={accept}
        {...(folder && { webkitdirectory: true })}
        onChange={choose}
      />
    </>
  );
}
