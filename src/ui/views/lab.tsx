import { outcomes } from "../state/trial.ts";
import { Aligning } from "./aligning.tsx";
import { TrialForm } from "./trial-form.tsx";
import { TrialQuestions } from "./trial-questions.tsx";
import { TrialScores } from "./trial-scores.tsx";
import { Tuning } from "./tuning.tsx";

export function Lab() {
  return (
    <div class="lab">
      <TrialForm />
      {outcomes.value.length > 0 && (
        <>
          <TrialScores />
          <TrialQuestions />
        </>
      )}
      <Tuning />
      <Aligning />
    </div>
  );
}
