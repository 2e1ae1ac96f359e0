import { render } from "preact";
import { showProblem } from "../state/engine.ts";
import { startServiceWorker } from "../state/offline.ts";
import "../styles/base.css";
import "../styles/layout.css";
import "../styles/lab.css";
import "./speed.css";
import { SpeedPage } from "./page.tsx";
import { start } from "./state.ts";

await startServiceWorker();
render(<SpeedPage />, document.getElementById("app")!);
await start().catch(showProblem);
