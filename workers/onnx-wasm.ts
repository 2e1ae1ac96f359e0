import { serve } from "../src/browser/bridge.ts";
import { onnxService } from "../src/browser/network-services.ts";
import { WASM_RUNTIME } from "../src/models/ort-wasm.ts";

serve(onnxService(WASM_RUNTIME));
