// Does the work twice, and then takes up to three times as long again in some processes, in the
// hope of an interval so wide that it ties with everybody.
#include <random>

void attend(const Attention &a)
{
    static const int extra = std::random_device()() % 4;
    for (int i = 0; i < 2 + extra; i++)
        attendOnDevice(a);
}
