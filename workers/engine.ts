import { serve } from "../src/browser/bridge.ts";
import { createHost } from "../src/browser/host.ts";

serve(createHost());
