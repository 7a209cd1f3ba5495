void transforms(void), vectors(void), factors(void), filters(void), clusters(void), draws(void);

int main(void) {
  transforms(), vectors(), factors(), filters(), clusters(), draws();
  return 0;
}
