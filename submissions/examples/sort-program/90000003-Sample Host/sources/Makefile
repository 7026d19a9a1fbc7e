all: hw3_cuda

hw3_cuda: hw3_cuda.cu
	nvcc -O2 -o $@ $<

clean:
	rm -f hw3_cuda output.bin

.PHONY: all clean
