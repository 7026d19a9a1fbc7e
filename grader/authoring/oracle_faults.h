/* Names the mistakes in a problem's own code that would otherwise look like somebody else's. */
#ifndef CUGRADE_ORACLE_FAULTS_H
#define CUGRADE_ORACLE_FAULTS_H

#include "judge/fixture.h"

/* Until the next call, a crash of this process is reported as that of the case's generator, oracle
 * or checker. NULL ends that. */
void oracle_faults_watch(const struct testcase *test);

/* Fails if the items of an ORACLE_FOR would race on the input that was last written. */
int oracle_faults_find_race(const struct fixture *fixture, struct error *err);

#endif
