import { serve } from "../src/browser/bridge.ts";
import { Host } from "../src/browser/host.ts";

serve(new Host());
