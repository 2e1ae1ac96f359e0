import { serve } from "../src/browser/bridge.ts";
import { onnxService } from "../src/browser/network-services.ts";
import { WEBGPU_RUNTIME } from "../src/models/ort-webgpu.ts";

serve(onnxService(WEBGPU_RUNTIME));
