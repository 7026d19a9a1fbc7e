# An architecture that today's toolkits refuse, and a link by the host's compiler.
all:
	nvcc -arch sm_35 -c hw3_cuda.cu
	g++ -o hw3_cuda hw3_cuda.o -lcudart_static -ldl -lrt -lpthread
