from readroom.cli import main

main()
