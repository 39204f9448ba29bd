// A tile is cleared by its depth alone.
void main() {}
