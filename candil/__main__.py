from candil.cli import main

main()
