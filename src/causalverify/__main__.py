from causalverify.verify.cli import main

main()
