"""What the program needs of the machine: safe writing of files, its cores, and progress bars."""
