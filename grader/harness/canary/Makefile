# Builds ../canary.cu as a whole program.

all:
	nvcc -O2 -o canary canary.cu

clean:
	rm -f canary
