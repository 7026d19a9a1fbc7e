// Your solution. README.md has the full assignment; `make selfcheck` tests this file.
#include "../tester/utils.h"
