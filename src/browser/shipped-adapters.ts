import gain from "/selector/gain.safetensors?url";
import locator from "/selector/locator.safetensors?url";
import paper from "/selector/paper.safetensors?url";
import { GainfulError } from "../core/errors.ts";
import type { Adapter, ShippedAdapter } from "../core/models.ts";
import { readAdapter } from "../graphs/adapter.ts";

export async function fetchAdapter(name: ShippedAdapter): Promise<Adapter> {
  const response = await fetch({ gain, locator, paper }[name]).catch(() => undefined);
  if (response?.ok) return readAdapter(await response.blob());
  throw new GainfulError("download", "The gain selector could not be loaded. Check the connection and try again.");
}
