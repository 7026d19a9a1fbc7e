#include "server/routes.h"

#include "server/home.h"
#include "server/staff.h"
#include "server/student.h"

/* The first that fits is taken. tests/server-routes.txt must say who gets what from each. */
const struct route ROUTES[] = {
    {GET, "/", FOR_SIGNED_IN, .handle = home_page},
    {GET, "/link/{token}", FOR_ANYBODY, .handle = home_sign_in},
    {POST, "/sign-out", FOR_SIGNED_IN, .handle = home_sign_out},
    {POST, "/own-link", FOR_SIGNED_IN, .handle = home_own_link},

    {GET, "/a/{assignment}/", FOR_CLASS, .handle = student_assignment},
    {POST, "/a/{assignment}/uploads", FOR_STUDENT, .handle = student_upload, .takes_file = true},
    {GET, "/a/{assignment}/receipts/{receipt}", FOR_CLASS, .handle = student_receipt},
    {GET, "/a/{assignment}/receipts/{receipt}/file", FOR_CLASS, .handle = student_file},
    {GET, "/a/{assignment}/practice-board", FOR_CLASS, .handle = student_practice_board},
    {GET, "/a/{assignment}/feedback", FOR_STUDENT_RELEASED, .handle = student_feedback},
    {GET, "/a/{assignment}/scoreboard/{page}", FOR_CLASS_RELEASED, .handle = student_scoreboard},
    {POST, "/a/{assignment}/appeal", FOR_STUDENT_RELEASED, .handle = student_appeal},

    {GET, "/a/{assignment}/staff/staff.css", FOR_STAFF, .handle = staff_style},
    {GET, "/a/{assignment}/staff/staff.js", FOR_STAFF, .handle = staff_script},
    {POST, "/a/{assignment}/staff/decide", FOR_STAFF, .handle = staff_decide},
    {GET, "/a/{assignment}/staff/next", FOR_STAFF, .handle = staff_next},
    {GET, "/a/{assignment}/staff/mark/{page}", FOR_STAFF, staff_mark_page, .is_slow = true},
    {POST, "/a/{assignment}/staff/mark/{page}", FOR_STAFF, .handle = staff_mark},
    {GET, "/a/{assignment}/staff/students/{page}", FOR_STAFF, staff_student_page, .is_slow = true},
    {GET, "/a/{assignment}/staff/{path...}", FOR_STAFF, staff_class_page, .is_slow = true},
    {GET, "/a/{assignment}/feedback/{path}", FOR_STAFF, staff_feedback, .is_slow = true},
    {GET, "/a/{assignment}/public/{path}", FOR_STAFF, staff_public_page, .is_slow = true},
    {GET, "/a/{assignment}/grades.{kind}", FOR_STAFF, staff_grades, .is_slow = true},
    {GET, "/a/{assignment}/documents/{name}", FOR_STAFF, .handle = staff_document},
    {GET, "/a/{assignment}/uploads/{name}", FOR_STAFF, .handle = staff_upload},
};

const size_t ROUTE_COUNT = COUNT(ROUTES);
