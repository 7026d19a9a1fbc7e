#!/usr/bin/env bats
# The course of live-course.bash, with nothing in front of the server.

load ../helpers
load ../live-course

@test "a student goes from upload to feedback and appeal, and two TAs through marking and release" {
    start_server --roster roster.csv --drift 1000
    FRONT=$URL whole_course
}
