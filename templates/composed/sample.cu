// A sample student, who falls into a trap of every problem.
