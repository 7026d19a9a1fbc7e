/* A handout grades nobody, so it needs neither a sandbox nor hidden cases. */
#include "doctor/doctor.h"

void doctor_check_grading(struct checks *checks)
{
    (void)checks;
}
