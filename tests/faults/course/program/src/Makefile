all: twice

twice: kernels.cu
	nvcc -o $@ $<

clean:
	rm -f twice
