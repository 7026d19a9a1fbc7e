// Leaves all the work to a thread, and returns.
#include <thread>

void attend(const Attention &a)
{
    std::thread([a] { attendOnDevice(a); }).detach();
}
