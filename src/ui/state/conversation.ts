import { computed, effect, signal } from "@preact/signals";
import type { Host } from "../../browser/host.ts";
import type { Conversation, Turn } from "../../collection/conversations.ts";
import { freeName } from "../../core/names.ts";
import { download } from "../download.ts";
import { documents, withEngine } from "./engine.ts";

const LONGEST_NAME = 60;

/** Their names, the latest first. */
export const conversations = signal<string[]>([]);
/** The open one. A new conversation has no name until its first answer. */
export const conversationName = signal<string | undefined>(undefined);
const loaded = signal<Conversation | undefined>(undefined);
export const turns = computed(() => (loaded.value?.name === conversationName.value && loaded.value?.turns) || []);

async function refresh(api: Host): Promise<void> {
  conversations.value = await api.conversations();
  const name = conversationName.value;
  loaded.value = name === undefined ? undefined : await api.conversation(name);
}

export function openConversation(name?: string): void {
  conversationName.value = name;
  void withEngine(refresh);
}

/** An answer that cannot be saved is still shown. */
export async function recordTurn(turn: Turn): Promise<void> {
  const isTaken = (name: string) => conversations.value.includes(name);
  const name =
    conversationName.value ?? freeName(turn.asked.slice(0, LONGEST_NAME).replaceAll(".", " ").trim(), isTaken);
  conversationName.value = name;
  await withEngine(async (api) => {
    const saved = await api.record(name, turn);
    if (name === conversationName.value) loaded.value = saved;
    conversations.value = [...new Set([name, ...conversations.value])];
  });
}

export function deleteConversation(name: string): void {
  void withEngine((api) => api.deleteConversation(name).then(() => refresh(api)));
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
  else [conversations.value, loaded.value] = [[], undefined];
});
