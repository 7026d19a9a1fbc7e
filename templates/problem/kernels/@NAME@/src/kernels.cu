// Your solution. README.md has the full assignment; `make selfcheck` tests this file.
#include "../tester/utils.h"

// Writes the square of each element of h_x into h_y, which arrives at full size.
void square(const std::vector<float> &h_x, std::vector<float> &h_y)
{
    // TODO: copy h_x to the device, square it there, and copy the result back.
}
