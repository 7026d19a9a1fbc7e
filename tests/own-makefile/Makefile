# A Makefile as students write them, with no thought of the emulator.
NVCC = /usr/local/cuda/bin/nvcc
FLAGS = -arch=sm_86 --default-stream per-thread

twice: main.o twice.o libcustom.a
	$(NVCC) $(FLAGS) -o $@ main.o twice.o -L. -lcustom -lcublas

%.o: %.cu
	$(NVCC) $(FLAGS) -dc -o $@ $<

libcustom.a: custom.o
	ar rcs $@ $<
