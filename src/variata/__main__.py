from variata.cli import main

main()
