import type { Student } from "../core/models.ts";
import type { Policy } from "../core/policy.ts";
import { type Connection, connect } from "./bridge.ts";
import type { TrainerService } from "./network-services.ts";
import type { Settings } from "./settings.ts";
import { MODEL_THREADS } from "./threads.ts";

/** The worker that takes gradients. It starts on first use, and `stop` gives its memory back. */
export class Trainer {
  private readonly settings: Settings;
  private connection?: Connection<TrainerService>;

  constructor(settings: Settings) {
    this.settings = settings;
  }

  async student(): Promise<Student> {
    const { api } = this.restart();
    await api.open(this.settings.source, MODEL_THREADS);
    return { start: api.start, learn: api.learn };
  }

  async policy(generator: string | undefined): Promise<Policy> {
    const { api } = this.restart();
    await api.openPolicy(generator, MODEL_THREADS);
    return { start: api.startPolicy, learn: api.learnPolicy };
  }

  stop(): void {
    this.connection?.stop();
  }

  private restart(): Connection<TrainerService> {
    this.stop();
    this.connection = connect(new Worker(new URL("../../workers/trainer.ts", import.meta.url), { type: "module" }));
    return this.connection;
  }
}
