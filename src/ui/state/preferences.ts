import { effect, signal } from "@preact/signals";
import type { Settings } from "../../browser/settings.ts";
import { HUB } from "../../models/catalogue.ts";
import { recalled, remember } from "./remembered.ts";

const KEY = "gainful-preferences";

export interface Preferences extends Pick<Settings, "collection" | "generator" | "gpu"> {
  /** Where models are downloaded from. It may be relative to the page. */
  address: string;
  theme: "system" | "light" | "dark";
}

const DEFAULTS: Preferences = {
  address: import.meta.env.VITE_MODELS ?? HUB,
  collection: "default",
  generator: "auto",
  gpu: "auto",
  theme: "system",
};

export const preferences = signal<Preferences>({ ...DEFAULTS, ...recalled<Partial<Preferences>>(KEY) });

/** A folder of models. A page cannot keep hold of one, and needs it only until the models are converted. */
export const modelFolder = signal<File[]>([]);

/** Only choices are stored, so a default can still change with a release. */
export function prefer(change: Partial<Preferences>): void {
  preferences.value = { ...preferences.value, ...change };
  const chosen = Object.entries(preferences.value).filter(
    ([name, value]) => DEFAULTS[name as keyof Preferences] !== value,
  );
  remember(KEY, Object.fromEntries(chosen));
}

export function forgetPreferences(): void {
  remember(KEY);
}

export function currentAddress(): string {
  return new URL(preferences.value.address || HUB, location.href).href.replace(/\/+$/, "");
}

export function currentSettings(): Settings {
  const { collection, generator, gpu } = preferences.value;
  return { collection, generator, gpu, source: modelFolder.value.length ? modelFolder.value : currentAddress() };
}

effect(() => {
  document.documentElement.dataset.theme = preferences.value.theme;
});
