# The mock GPU of tests/mock-gpu/, for tests and benchmarks.

MOCK := $(BUILD)/mock-gpu
MOCK_NVCC = $(realpath $(or $(shell command -v nvcc),/usr/local/cuda/bin/nvcc))

.PHONY: mock-gpu
mock-gpu: $(MOCK)/bin/nvcc $(MOCK)/driver.so $(MOCK)/runtime.o
test test-slow bench: mock-gpu

$(MOCK)/bin/nvcc: tests/mock-gpu/nvcc.sh
	@mkdir -p $(@D)
	@sed 's|@NVCC@|$(MOCK_NVCC)|' $< >$@ && chmod +x $@

$(MOCK)/driver.so: tests/mock-gpu/driver.c tests/mock-gpu/context.c grader/gpu/gate.h
	@mkdir -p $(@D)
	$(call say,CC,$<) $(CC) $(CPPFLAGS) $(CFLAGS) -fPIC -shared -o $@ $(filter %.c,$^) -ldl -lpthread

$(MOCK)/runtime.o: tests/mock-gpu/card.c $(wildcard grader/emulator/abi/*.c) \
		$(BUILD)/libcugrade-emulator.a
	@mkdir -p $(@D)
	$(call say,CC,$<) $(MOCK_NVCC) -O2 -Igrader -D_GNU_SOURCE -c -odir $(@D) $(filter %.c,$^)
	@$(LD) -r -S -o $@ $(patsubst %.c,$(@D)/%.o,$(notdir $(filter %.c,$^))) \
		--whole-archive $(filter %.a,$^)
