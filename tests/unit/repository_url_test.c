/* Links as people copy them from a browser. Nothing is fetched. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "intake/repository_url.h"

static void expect(const char *link, const char *wanted_url, const char *wanted_below)
{
    SCOPED_LIST struct list below = {0};
    SCOPED_FREE char *url = repository_url_split(link, &below), *parts = list_join(&below, " ");
    assert_string_equal(url, wanted_url);
    assert_string_equal(parts, wanted_below);
}

static void a_link_names_a_repository_and_what_is_below_it(void **state)
{
    (void)state;
    expect("http://git.example/ann/hw?tab=readme#top", "https://git.example/ann/hw", "");
    expect("https://git.example/ann/hw/tree/v2/src/", "https://git.example/ann/hw", "v2 src");
    expect("https://git.example/tree/tree/tree/a%2Bb", "https://git.example/tree/tree", "a+b");
    expect("https://git.example/a/b/hw/-/blob/v2/k.cu", "https://git.example/a/b/hw", "v2 k.cu");
    expect("git@git.example:ann/hw.git", "git@git.example:ann/hw.git", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_names_a_repository_and_what_is_below_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
