all: hw3_cuda

hw3_cuda: hw3_cuda.cu
	nvcc -o $@ $<

clean:
	rm -f hw3_cuda output.bin

.PHONY: all clean
