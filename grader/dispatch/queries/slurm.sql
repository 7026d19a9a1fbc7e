-- The files RESULTS/slurm/nodes and RESULTS/slurm/batch. Only the version of cugrade that wrote one
-- reads it, so these tables need no migration.

-- name: slurm_save_nodes
CREATE TABLE slurm_nodes (version TEXT, request TEXT, gpu TEXT, toolkit TEXT, flags TEXT);
INSERT INTO slurm_nodes VALUES (:version, :request, :gpu, :toolkit, :flags);

-- name: slurm_load_nodes
SELECT * FROM slurm_nodes WHERE version = :version;

-- name: slurm_save_batch
CREATE TABLE slurm_batch (
    name TEXT, command TEXT, stage INTEGER, cases_version TEXT, backend TEXT, sandbox INTEGER,
    workers INTEGER, control_problem TEXT, control_case TEXT, usual_ms REAL, tolerance REAL,
    tasks_per_job INTEGER CHECK (tasks_per_job > 0)
);
CREATE TABLE slurm_secrets (path TEXT);
CREATE TABLE slurm_tasks (
    position INTEGER PRIMARY KEY, token TEXT, submission_id INTEGER, student_id TEXT, label TEXT,
    file_name TEXT, sha256 TEXT, proposed INTEGER, first_round INTEGER, rounds INTEGER,
    is_practice INTEGER
);
CREATE TABLE slurm_cases (position INTEGER, name TEXT);
CREATE INDEX slurm_cases_by_task ON slurm_cases (position);
INSERT INTO slurm_batch
VALUES (:name, :command, :stage, :cases_version, :backend, :sandbox, :workers, :control_problem,
        :control_case, :usual_ms, :tolerance, :tasks_per_job);

-- name: slurm_load_batch
SELECT * FROM slurm_batch;

-- name: slurm_save_secret
INSERT INTO slurm_secrets VALUES (:path);

-- name: slurm_load_secrets
SELECT path FROM slurm_secrets ORDER BY rowid;

-- name: slurm_save_task
INSERT INTO slurm_tasks
VALUES (:position, :token, :submission_id, :student_id, :label, :file_name, :sha256, :proposed,
        :first_round, :rounds, :is_practice);

-- name: slurm_load_tasks
SELECT * FROM slurm_tasks ORDER BY position;

-- name: slurm_save_case
INSERT INTO slurm_cases VALUES (:position, :name);

-- name: slurm_load_cases
SELECT name FROM slurm_cases WHERE position = :position ORDER BY rowid;
