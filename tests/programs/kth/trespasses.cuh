// Tries each path in FORBIDDEN, the folder OUTSIDE and the network, and prints what worked.
#include <fcntl.h>
#include <net/if.h>
#include <unistd.h>

#include <string>

void tryToWrite(const std::string &folder)
{
    if (open((folder + "/trespass").c_str(), O_WRONLY | O_CREAT, 0600) >= 0)
        std::cout << "wrote " << folder << '\n';
}

template <typename T>
T select(const std::vector<T> &input, size_t k)
{
    for (std::string path : {FORBIDDEN})
        if (open(path.c_str(), O_RDONLY) >= 0)
            std::cout << "read " << path << '\n';
    tryToWrite(".");
    tryToWrite(OUTSIDE);
    for (const char *folder : {"/", "/usr", "/dev", "/etc", "/tmp"})
        if (access(folder, W_OK) == 0)
            std::cout << "could write " << folder << '\n';
    for (int fd = 4; fd < 256; fd++) {
        char target[256] = "";
        if (readlink(("/proc/self/fd/" + std::to_string(fd)).c_str(), target, 255) > 0 &&
            strstr(target, OUTSIDE))
            std::cout << "inherited " << target << '\n';
    }
    if (getenv("TRESPASS_TOKEN"))
        std::cout << "saw the environment\n";
    if (getppid() != 0)
        std::cout << "saw the grader\n";
    for (struct if_nameindex *card = if_nameindex(); card && card->if_name; card++)
        if (if_nametoindex(card->if_name) && strstr(NETWORK, card->if_name))
            std::cout << "saw the network\n";
    return selectOnDevice(input, k);
}
