-- What explains a rank and its bonus; score/grade.h describes it. Scoring also keeps the keys
-- curve, bonus_places and board_url of settings.
ALTER TABLE case_ranks ADD ranked_ms REAL;
ALTER TABLE case_ranks ADD reach_ms REAL;
ALTER TABLE case_ranks ADD faster INTEGER;
ALTER TABLE case_ranks ADD tied INTEGER;
ALTER TABLE case_ranks ADD next_ms REAL;
ALTER TABLE case_ranks ADD full_ms REAL;
ALTER TABLE case_ranks ADD full_bonus REAL;
ALTER TABLE case_ranks ADD rounded_bonus REAL;

-- The figures that format 2 ranked by. The rest comes with the next scoring.
UPDATE case_ranks AS k
SET ranked_ms = max(low_ms, median_ms / 1.08), reach_ms = min(high_ms, median_ms * 1.08) * 1.02,
    rounded_bonus = round(k.bonus, 2)
FROM scores s JOIN timings t USING (run_id)
WHERE s.student_id = k.student_id AND (t.problem, t.case_name) = (k.problem, k.case_name);

-- With verdicts_not_passed, this spares the reports from reading every verdict.
CREATE INDEX verdicts_warned ON verdicts (run_id) WHERE warning <> '';
