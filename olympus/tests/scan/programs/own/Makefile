WARNINGS := -O1 -Wall -Wextra -Werror
CFLAGS := -std=c99 -Wpedantic -fopenmp $(WARNINGS)
CXXFLAGS := -std=c++17 $(WARNINGS)

program: $(patsubst %.c,%.o,$(wildcard *.c)) $(patsubst %.cpp,%.o,$(wildcard *.cpp))
	$(CXX) -fopenmp -o $@ $^
