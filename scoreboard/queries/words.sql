-- The database's words, for a reader who has not opened the manual.

-- `says` is the rule and `remedy` what its student can do. `signs` are what to look for in the
-- source, as the format `excerpt` takes them.
-- name: snapshot_words
CREATE TEMP TABLE IF NOT EXISTS rule_words (
    rule TEXT PRIMARY KEY, rule_title, says, remedy, signs) WITHOUT ROWID;
INSERT OR IGNORE INTO rule_words VALUES
('not_on_gpu', 'Work not done on the GPU', 'The main work must run on the GPU.',
 'Have a kernel compute the answer that you return.',
 '<<< sort( nth_element( cudaLaunch'),
('library', 'Library code',
 'The main work must be done by your own kernels, not by a library such as Thrust, CUB or cuBLAS.',
 'Replace the library''s calls with kernels of your own.',
 'thrust:: cub:: cutlass:: cublas cudnn cufft cusolver cusparse <thrust/ <cub/'),
('race', 'Race', 'Two accesses to one place need a barrier, an atomic or a wait, if one is a write.',
 'Mend it even where cases pass. "make selfcheck" shows whether it is gone.', ''),
('uninitialised', 'Uninitialised memory', 'No result may depend on memory that nothing has written.',
 'Mend it even where cases pass. "make selfcheck" shows whether it is gone.', ''),
('out_of_bounds', 'Access out of bounds', 'A kernel must stay inside its arrays.',
 'Mend it even where cases pass. "make selfcheck" shows whether it is gone.', ''),
('gpu_share', 'Much work on the host',
 'The main work must run on the GPU, and host code should do little more than move data.',
 'Move the work that the host does into a kernel.', '<<< sort( nth_element('),
('identical', 'Identical code', 'What you hand in must be your own work.', '', ''),
('similar', 'Similar code', 'What you hand in must be your own work.', '', ''),
('late', 'Late work', 'Work must be handed in by the deadline.',
 'If you were given more time, tell the staff.', ''),
('marked_late', 'Late work', 'Work must be handed in by the deadline.',
 'If you were given more time, tell the staff.', ''),
('archive_format', 'Wrong kind of archive', 'Work must be handed in as a .tar.gz archive.',
 'Pack your work with "make submit", and upload that file unchanged.', ''),
('starter', 'The starter was handed in', 'Your work must be in the file that the assignment names.',
 'Put it there and pack it with "make submit". If the deadline has passed, tell the staff.', ''),
('make_target', 'Missing Makefile target',
 'The Makefile must have the targets that the assignment names.',
 'Add the target to your Makefile.', ''),
('missing_file', 'Missing file', 'The archive must hold every file that the assignment names.',
 'Add the file, and check the list that "make submit" prints.', ''),
('report', 'No readable report', 'A report must be handed in, as a PDF.',
 'Export your report as PDF, under the name that the assignment asks for.', ''),
('kernel_name', 'Kernel has another name', 'The kernel must have the name that the assignment gives.',
 'Rename your kernel.', '__global__'),
('author', 'No author comment', 'A comment near the top of the source must give your id and name.',
 'Add comment lines that begin with "ID:" and "Name:".', '');

-- `one` and `many` follow a number of cases.
CREATE TEMP TABLE IF NOT EXISTS verdict_words (
    verdict TEXT PRIMARY KEY, one, many, advice) WITHOUT ROWID;
INSERT OR IGNORE INTO verdict_words VALUES
('passed', 'case passed with a warning', 'cases passed with a warning',
 'A warning points to a mistake that did not change the answer this time.'),
('wrong_answer', 'case gave a wrong answer', 'cases gave a wrong answer',
 'Check the edges: the last block, sizes that the block size does not divide, and barriers around shared memory.'),
('crashed', 'case crashed', 'cases crashed',
 'Your host code died. Look for a device pointer that is used on the host, or an input that is empty.'),
('cuda_error', 'case ended in a CUDA error', 'cases ended in a CUDA error',
 'A launch or a kernel failed. Check the block size, the shared memory and the bounds of each index.'),
('timed_out', 'case ran out of time', 'cases ran out of time',
 'Look for a loop that never ends, a barrier that some threads miss, or work that grows too fast with the size.'),
('out_of_memory', 'case ran out of memory', 'cases ran out of memory',
 'Look for a buffer that grows with the square of a size, or memory that is never freed.'),
('not_built', 'case was not built', 'cases were not built',
 'Read the compiler''s output, and check that the function still has the starter''s signature.'),
('needs_gpu', 'case has not been checked yet', 'cases have not been checked yet',
 'It takes a GPU to check these. If your code has a loop that never ends, they will fail there.'),
('not_run', 'case is newer than this result', 'cases are newer than this result',
 'The staff added these after your work was judged.');
