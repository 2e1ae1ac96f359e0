import { computed, effect, signal } from "@preact/signals";
import type { Conversation, Turn } from "../../collection/conversations.ts";
import { freeName } from "../../core/names.ts";
import { download } from "../download.ts";
import { documents, engine, withEngine } from "./engine.ts";

const LONGEST_NAME = 60;

export const conversations = signal<Conversation[]>([]);
/** The open one. A new conversation has no name until its first answer. */
export const conversationName = signal<string | undefined>(undefined);
export const turns = computed(
  () => conversations.value.find(({ name }) => name === conversationName.value)?.turns ?? [],
);

async function refresh(): Promise<void> {
  conversations.value = await (await engine()).api.conversations();
}

export async function recordTurn(turn: Turn): Promise<void> {
  const isTaken = (name: string) => conversations.value.some((one) => one.name === name);
  conversationName.value ??= freeName(turn.asked.slice(0, LONGEST_NAME).replaceAll(".", " ").trim(), isTaken);
  await (await engine()).api.record(conversationName.value, turn);
  await refresh();
}

export function deleteConversation(name: string): void {
  void withEngine((api) => api.deleteConversation(name).then(refresh));
}

export async function exportConversation(format: "md" | "csv"): Promise<void> {
  const { answerEntry, exported } = await import("../../review/export.ts");
  const entries = turns.value.filter(({ erased }) => !erased).map(({ answer }) => answerEntry(answer));
  download(`conversation.${format}`, new Blob([exported(format, conversationName.value ?? "", entries)]));
}

/** Removing a document erases answers, and importing an archive brings conversations. */
const documentCount = computed(() => documents.value.length);
effect(() => {
  if (documentCount.value) void withEngine(refresh);
  else conversations.value = [];
});
