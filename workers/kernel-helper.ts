import { Helper, type Membership } from "../src/kernels/team.ts";

addEventListener("message", ({ data }: MessageEvent<Membership>) => new Helper(data).work());
