description: Keep every input
