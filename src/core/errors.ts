export type ErrorCode =
  | "aborted"
  | "back-end"
  | "busy"
  | "download"
  | "empty"
  | "limit"
  | "model"
  | "not-found"
  | "password"
  | "retry"
  | "storage"
  | "unreadable"
  | "usage";

/** The one error type. `code` is for programs; `message` names the cause and the remedy. */
export class GainfulError extends Error {
  readonly code: ErrorCode;
  override readonly name = "GainfulError";

  constructor(code: ErrorCode, message: string, cause?: unknown) {
    super(message, { cause });
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof GainfulError && error.code === code;
}
