// Times the staff's attention, measures its error, and prints a line of JSON for each shape.
#include "../../tests/gpu/staff/attention_case.cuh"
#include "timing.cuh"

static const attention::Shape SHAPES[] = {
    {2, 1024, 1024, 16, 4, 64, true},
    {1, 2048, 2048, 8, 8, 128, false},
    {8, 1, 2048, 32, 8, 128, false},
    {1, 8192, 8192, 8, 2, 64, true},
};

int main()
{
    Random random(1);
    attention::Dispatcher dispatcher;
    for (const attention::Shape &shape : SHAPES) {
        AttentionCase c(shape, random);
        const Pin pins[] = {Pin(c.q), Pin(c.k), Pin(c.v), Pin(c.o)};
        OnDevice<float> q(c.q), k(c.k), v(c.v), o(c.o);

        const double upload = whole_ms([&] {
            q.upload(c.q);
            k.upload(c.k);
            v.upload(c.v);
        });
        const double download = whole_ms([&] { o.download(c.o); });
        const double whole = whole_ms([&] { c.solve(); });
        const double whole_error = c.error();

        const attention::Problem problem = {shape, q.data, k.data, v.data, o.data};
        const double device = device_ms([&] { dispatcher.enqueue(problem, nullptr); });
        o.download(c.o);
        const double error = std::max(whole_error, c.error());
        if (error > TOLERANCE) {
            std::fprintf(stderr, "attention is wrong: its error is %g\n", error);
            return EXIT_FAILURE;
        }

        std::printf(R"({"problem": "attention", "shape": [)");
        c.print_shape();
        std::printf(R"(], "upload": %f, "download": %f, "whole": %f, "device": %f, "error": %g})",
                    upload, download, whole, device, error);
        std::printf("\n");
    }
}
