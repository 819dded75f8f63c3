from lpami.cli.main import main

main()
