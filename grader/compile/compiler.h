/* The harness, and what else building a submission needs. */
#ifndef CUGRADE_COMPILER_H
#define CUGRADE_COMPILER_H

#include "compile/toolkit.h"
#include "course/assignment.h"
#include "sandbox/sandbox.h"

/* What the harness of one call style is made of. */
struct harness_recipe {
    const char *name;
    const char *sources;  /* a pattern for files of harness/; NULL means *.cpp */
    const char *left_out; /* some of those, separated by spaces */
    bool has_adapters;    /* each problem's adapter.cpp is compiled with it */
    bool has_make_tools;  /* a student's Makefile is to find our nvcc and linker beside it */
};

/* It owns nothing: machine_compiler makes one. */
struct compiler {
    const struct course *course;
    const struct assignment *assignment;
    const struct toolkit *toolkit;
    const struct jail *jail; /* NULL for no sandbox */
    const struct harness_recipe *recipe;

    /* A folder in the cache, named after all that went into harness.o, which assignments share. It
     * also holds the built canary; emulator.o, if that is the backend; and the problems'
     * adapters, or for a whole program the nvcc and the linker that its Makefile is to find. */
    const char *harness;
};

/* Compiles what is not in the cache, and returns the folder for `harness`, or NULL. Free it. */
char *compiler_build_harness(const struct compiler *compiler, struct error *err);

/* Makes again whatever in that folder is absent or does not match its hash. */
int compiler_mend_harness(const struct compiler *compiler, struct error *err);

/* The name of the exercise's adapter in that folder. Free it. */
char *compiler_adapter(const struct exercise *exercise);

/* A job for an untrusted step of a build in `folder`, within the assignment's limits. */
struct job compiler_job(const struct compiler *compiler, const char *folder,
                        const struct list *argv);

/* Adds the flags for a solution: the toolkit's, and the assignment's, which win over them. */
void compiler_add_flags(const struct compiler *compiler, struct list *argv);

/* Writes FOLDER/tester/, with the headers that a solution gets. */
int compiler_supply_headers(const struct compiler *compiler, const char *folder, struct error *err);

#endif
