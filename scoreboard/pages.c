#include "scoreboard/pages.h"

#include "base/embed.h"
#include "base/memory.h"
#include "base/text.h"

// clang-format off
#define PAGE_FILES(X) \
    X(page_base_css, "base.css") \
    X(page_build_log_html, "build-log.html") \
    X(page_class_css, "class.css") \
    X(page_feedback_times_html, "feedback-times.html") \
    X(page_feedback_html, "feedback.html") \
    X(page_filter_html, "filter.html") \
    X(page_finding_html, "finding.html") \
    X(page_footer_html, "footer.html") \
    X(page_head_html, "head.html") \
    X(page_notices_html, "notices.html") \
    X(page_passed_html, "passed.html") \
    X(page_plots_html, "plots.html") \
    X(page_profile_html, "profile.html") \
    X(page_provisional_html, "provisional.html") \
    X(page_public_runs_html, "public-runs.html") \
    X(page_public_html, "public.html") \
    X(page_rank_html, "rank.html") \
    X(page_samples_html, "samples.html") \
    X(page_staff_cases_html, "staff-cases.html") \
    X(page_staff_control_html, "staff-control.html") \
    X(page_staff_findings_html, "staff-findings.html") \
    X(page_staff_runs_html, "staff-runs.html") \
    X(page_staff_students_html, "staff-students.html") \
    X(page_staff_css, "staff.css") \
    X(page_staff_html, "staff.html") \
    X(page_status_html, "status.html") \
    X(page_student_top_html, "student-top.html") \
    X(page_student_css, "student.css") \
    X(page_student_html, "student.html") \
    X(page_tables_js, "tables.js") \
    X(page_term_html, "term.html") \
    X(page_trouble_html, "trouble.html")

#define EMBED_PAGE(name, file) \
EMBED(name, "scoreboard/pages/" file);
// clang-format on
#define LIST_PAGE(name, file) {file, name},

PAGE_FILES(EMBED_PAGE)

const char *pages_find(const char *file)
{
    static const struct {
        const char *file, *text;
    } pages[] = {PAGE_FILES(LIST_PAGE)};
    for (size_t i = 0; i < COUNT(pages); i++)
        if (text_equal(pages[i].file, file))
            return pages[i].text;
    return NULL;
}
